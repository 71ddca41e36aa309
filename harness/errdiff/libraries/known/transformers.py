"""Hugging Face's transformers."""

from errdiff.libraries.record import Hub, Library, Preload, Wording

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
    # The hub's client speaks of the network and of its cache.
    wording=Wording(chatter=(r"\S+/huggingface_hub/\S+ \w*Warning: ", r".*\b(?:HF Hub|hf_xet)\b")),
)
