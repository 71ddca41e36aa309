"""The ways in which people's editors save a file."""

SAVED_AS = {
    "BOM": lambda data: b"\xef\xbb\xbf" + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "no final newline": bytes.rstrip,
}
