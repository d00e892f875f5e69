# A script: writes OUTPUT, the source of pipeline::build_id(), from a hash of the files that the file LIST names.
# Their paths are relative to the working folder, so that every checkout of the same sources gets the same id.

file(STRINGS ${LIST} sources)
set(digests "")
foreach(source IN LISTS sources)
  file(SHA256 ${source} digest)
  string(APPEND digests "${digest} ${source}\n")
endforeach()
string(SHA256 id "${digests}")
string(SUBSTRING ${id} 0 16 high)
string(SUBSTRING ${id} 16 16 low)
file(WRITE ${OUTPUT} "#include \"pipeline/build_id.h\"
scoria::Hash128 scoria::pipeline::build_id() { return {0x${high}, 0x${low}}; }
")
