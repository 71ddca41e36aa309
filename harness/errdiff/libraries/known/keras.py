"""Keras."""

from errdiff.libraries.record import BackEnds, Library, Wording

KERAS = Library(
    module="keras",
    distributions=("keras",),
    aliases={"keras-nightly": "keras", "tf-keras-nightly": "tf-keras"},
    back_ends=BackEnds(names=("tensorflow", "jax", "torch"), variable="KERAS_BACKEND"),
    wording=Wording(
        wrappers=("Exception encountered when calling",),
        prefixes=("Exception encountered: ",),
        named_after_class=("layer",),
    ),
)
