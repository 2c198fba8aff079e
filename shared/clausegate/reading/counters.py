"""A list's counter as Word or a browser shows it."""

_NUMERALS = tuple(
    zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), "m cm d cd c xc l xl x ix v iv i".split(), strict=True)
)
_WORDS = "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen".split()


def format_counter(number: int, kind: str) -> str:
    """Write a number in one of Word's formats, such as `lowerRoman`. Any other format is decimal."""
    if kind == "none":
        return ""
    if kind == "decimalZero":
        return f"{number:02}"
    if kind == "cardinalText" and 0 < number <= len(_WORDS):
        return _WORDS[number - 1]
    if kind == "ordinal":
        return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    if kind.endswith("Letter") and 0 < number <= 780:
        text = chr(97 + (number - 1) % 26) * ((number + 25) // 26)
    elif kind.endswith("Roman") and 0 < number < 4000:
        text = ""
        for value, numeral in _NUMERALS:
            count, number = divmod(number, value)
            text += numeral * count
    else:
        return str(number)
    return text.upper() if kind.startswith("upper") else text
