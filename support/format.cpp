// The out-of-line part of fmt, compiled here from its headers. The driver may not link libfmt, and fmt's header-only
// mode would compile all of this again in every file that formats.
#include <fmt/format-inl.h>

template auto fmt::detail::thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl(locale_ref) -> char;
template auto fmt::detail::dragonbox::to_decimal(float) noexcept -> decimal_fp<float>;
template auto fmt::detail::dragonbox::to_decimal(double) noexcept -> decimal_fp<double>;
template auto fmt::detail::locale_ref::get<std::locale>() const -> std::locale;
