"""A link to join by, with its QR code."""

from urllib.parse import urlsplit

from .markup import Html, join, tag

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


def invitation(link: str) -> Html:
    import segno  # Only a projector needs it.

    picture = segno.make_qr(link).svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None)
    address, private = link.removeprefix("https://"), urlsplit(link).hostname in THIS_COMPUTER
    return join(
        tag("div", Html(picture), role="img", aria_label="The link as a QR code"),
        tag(
            "p",
            tag("small", "Play at"),
            tag("b", address, style=f"--fk-letters:{len(address)}"),
            tag("small", "Only this computer can open that address.") if private else "",
        ),
    )
