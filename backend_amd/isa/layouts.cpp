#include "backend_amd/isa/layouts.h"

namespace scoria::amd {
namespace {

using enum Field;

// clang-format off
constexpr Placement sop1[] = {{src0, 0, 8}, {opcode, 8, 8}, {dst, 16, 7}};
constexpr Placement sop2[] = {{src0, 0, 8}, {src1, 8, 8}, {dst, 16, 7}, {opcode, 23, 7}};
constexpr Placement sopc[] = {{src0, 0, 8}, {src1, 8, 8}, {opcode, 16, 7}};
constexpr Placement sopk[] = {{immediate, 0, 16}, {dst, 16, 7}, {src0, 16, 7}, {opcode, 23, 5}};
constexpr Placement sopp[] = {{immediate, 0, 16}, {opcode, 16, 7}};
constexpr Placement smem[] = {{src0, 0, 6, 1}, {dst, 6, 7}, {dlc, 13, 1}, {glc, 14, 1}, {opcode, 18, 8},
                              {immediate, 32, 21}, {src1, 57, 7}};
constexpr Placement vop1[] = {{src0, 0, 9}, {opcode, 9, 8}, {dst, 17, 8}};
constexpr Placement vop2[] = {{src0, 0, 9}, {src1, 9, 8}, {dst, 17, 8}, {opcode, 25, 6}};
constexpr Placement vopc[] = {{src0, 0, 9}, {src1, 9, 8}, {opcode, 17, 8}};
constexpr Placement vop3[] = {{dst, 0, 8}, {abs, 8, 3}, {op_sel, 11, 4}, {clamp, 15, 1}, {opcode, 16, 10},
                              {src0, 32, 9}, {src1, 41, 9}, {src2, 50, 9}, {omod, 59, 2}, {neg, 61, 3}};
constexpr Placement vop3_carry[] = {{dst, 0, 8}, {carry, 8, 7}, {clamp, 15, 1}, {opcode, 16, 10},
                                    {src0, 32, 9}, {src1, 41, 9}, {src2, 50, 9}, {omod, 59, 2}, {neg, 61, 3}};
constexpr Placement vop3p[] = {{dst, 0, 8}, {abs, 8, 3}, {op_sel, 11, 3}, {op_sel_hi, 14, 1, 2}, {clamp, 15, 1},
                               {opcode, 16, 7}, {src0, 32, 9}, {src1, 41, 9}, {src2, 50, 9}, {op_sel_hi, 59, 2},
                               {neg, 61, 3}};
constexpr Placement vopd[] = {{src0, 0, 9}, {src1, 9, 8}, {dual, 17, 5}, {opcode, 22, 4},
                              {src4, 32, 9}, {src5, 41, 8}, {carry, 49, 7, 1}, {dst, 56, 8}};
constexpr Placement vinterp[] = {{dst, 0, 8}, {wait, 8, 3}, {op_sel, 11, 4}, {clamp, 15, 1}, {opcode, 16, 7},
                                 {src0, 32, 9}, {src1, 41, 9}, {src2, 50, 9}, {neg, 61, 3}};
constexpr Placement ldsdir[] = {{dst, 0, 8}, {immediate, 8, 8}, {wait, 16, 4}, {opcode, 20, 2}};
constexpr Placement ds[] = {{immediate, 0, 16}, {opcode, 18, 8},
                            {src0, 32, 8}, {src1, 40, 8}, {src2, 48, 8}, {dst, 56, 8}};
constexpr Placement exp[] = {{present, 0, 4}, {immediate, 4, 6}, {done, 11, 1},
                             {src0, 32, 8}, {src1, 40, 8}, {src2, 48, 8}, {src3, 56, 8}};
constexpr Placement flat[] = {{immediate, 0, 13}, {dlc, 13, 1}, {glc, 14, 1}, {slc, 15, 1}, {opcode, 18, 7},
                              {src0, 32, 8}, {src1, 40, 8}, {src2, 48, 7}, {present, 55, 1}, {dst, 56, 8}};
constexpr Placement mubuf[] = {{immediate, 0, 12}, {slc, 12, 1}, {dlc, 13, 1}, {glc, 14, 1}, {opcode, 18, 8},
                               {src0, 32, 8}, {src1, 40, 8}, {dst, 40, 8}, {src2, 48, 5, 2}, {offen, 54, 1},
                               {idxen, 55, 1}, {src3, 56, 8}};
constexpr Placement mtbuf[] = {{immediate, 0, 12}, {slc, 12, 1}, {dlc, 13, 1}, {glc, 14, 1}, {opcode, 15, 4},
                               {buffer_format, 19, 7}, {src0, 32, 8}, {src1, 40, 8}, {dst, 40, 8}, {src2, 48, 5, 2},
                               {offen, 54, 1}, {idxen, 55, 1}, {src3, 56, 8}};
constexpr Placement mimg[] = {{present, 0, 1}, {dim, 2, 3}, {unorm, 7, 1}, {dmask, 8, 4}, {slc, 12, 1}, {dlc, 13, 1},
                              {glc, 14, 1}, {opcode, 18, 8}, {src0, 32, 8}, {src1, 40, 8}, {dst, 40, 8},
                              {src2, 48, 5, 2}, {src3, 58, 5, 2},
                              {src4, 64, 8}, {src5, 72, 8}, {src6, 80, 8}, {src7, 88, 8}};

// In the order of Format.
constexpr Layout layouts[] = {
    {0xbe800000, 0xff800000, 1, sop1},
    {0x80000000, 0xc0000000, 1, sop2},
    {0xbf000000, 0xff800000, 1, sopc},
    {0xb0000000, 0xf0000000, 1, sopk},
    {0xbf800000, 0xff800000, 1, sopp},
    {0xf4000000, 0xfc000000, 2, smem},
    {0x7e000000, 0xfe000000, 1, vop1},
    {0x00000000, 0x80000000, 1, vop2},
    {0x7c000000, 0xfe000000, 1, vopc},
    {0xd4000000, 0xfc000000, 2, vop3},
    {0xcc000000, 0xff000000, 2, vop3p},
    {0xcd000000, 0xff000000, 2, vinterp},
    {0xce000000, 0xff000000, 1, ldsdir},
    {0xd8000000, 0xfc000000, 2, ds},
    {0xf8000000, 0xfc000000, 2, exp},
    {0xdc000000, 0xfc030000, 2, flat},
    {0xdc020000, 0xfc030000, 2, flat},
    {0xdc010000, 0xfc030000, 2, flat},
    {0xe0000000, 0xfc000000, 2, mubuf},
    {0xe8000000, 0xfc000000, 2, mtbuf},
    {0xf0000000, 0xfc000000, 2, mimg},
};
// clang-format on

}  // namespace

const Layout& layout_of(Format format) { return layouts[static_cast<size_t>(format)]; }
constinit const Layout vop3_carry_layout = {0xd4000000, 0xfc000000, 2, vop3_carry};
constinit const Layout dual_layout = {0xc8000000, 0xfc000000, 2, vopd};

// clang-format off
constinit const std::array<Opcode, 19> dual_opcodes = {
    Opcode::v_fmac_f32, Opcode::v_fmaak_f32, Opcode::v_fmamk_f32, Opcode::v_mul_f32,
    Opcode::v_add_f32, Opcode::v_sub_f32, Opcode::v_subrev_f32, Opcode::v_mul_dx9_zero_f32,
    Opcode::v_mov_b32, Opcode::v_cndmask_b32, Opcode::v_max_f32, Opcode::v_min_f32,
    Opcode::v_dot2acc_f32_f16, Opcode::count, Opcode::count, Opcode::count,
    Opcode::v_add_nc_u32, Opcode::v_lshlrev_b32, Opcode::v_and_b32,
};
// clang-format on

}  // namespace scoria::amd
