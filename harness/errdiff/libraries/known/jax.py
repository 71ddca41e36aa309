"""JAX's habits of wording."""

from errdiff.libraries.record import Wording

WORDING = Wording(
    boilerplate=(
        r"For simplicity, JAX has removed its internal frames[^.]*\.",
        r"Set JAX_TRACEBACK_FILTERING=.*",
    ),
    kernel_marks=(r"'(?:stable|m)hlo\.\w+' op ", r"^(?:INVALID_ARGUMENT|INTERNAL): "),
    passed_on=(r"\w+ shape must have every element be nonnegative",),
)
