"""OCR with the two PP-OCRv6 models, on onnxruntime. Importing this package loads nothing heavy."""

from clausegate.core.scans import Recognition, Scan


def recognise_png(png: bytes) -> Recognition:
    from clausegate.adapters.ocr.recognising import recognise_page

    return recognise_page(png)


def recognise(scan: Scan) -> Recognition:
    return recognise_png(scan.png())
