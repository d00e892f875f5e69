// Every row of the opcode table. Whoever includes this defines X.
#include "backend_amd/isa/table/compare.h"
#include "backend_amd/isa/table/memory.h"
#include "backend_amd/isa/table/scalar.h"
#include "backend_amd/isa/table/vector.h"
