"""Hugging Face's transformers."""

from errdiff.libraries.record import Hub, Library, Preload

TRANSFORMERS = Library(
    module="transformers",
    distributions=("transformers",),
    hub=Hub(
        address="https://huggingface.co",
        address_variable="HF_ENDPOINT",
        settings=r"HF_ENDPOINT|HF_HUB_(\w+_TIMEOUT|DISABLE_XET|OFFLINE)",
        cache=".cache/huggingface",
    ),
    preload=("?transformers:AutoTokenizer", "?transformers:BertTokenizer"),
    preload_if=(
        Preload(entry="?transformers:TFBertModel", beside="tensorflow", when="transformers<5"),
    ),
)
