"""This computer's addresses."""

import socket

THIS_COMPUTER, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"


def listen(address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port), backlog=1024)
    except (OSError, OverflowError) as cause:
        raise ValueError(
            f"Port {port} of {address} cannot be used ({cause}). "
            "If Farkle is not running already, choose another with --port, or port= in a notebook."
        ) from None
    listener.setblocking(False)
    return listener


def network_addresses() -> list[str]:
    """The likeliest to be the Wi-Fi's first: Docker and its like take addresses from 172."""
    import ifaddr  # JupyterLite has none.

    found = (str(address.ip) for adapter in ifaddr.get_adapters() for address in adapter.ips if address.is_IPv4)
    if not (usable := [address for address in dict.fromkeys(found) if not address.startswith(("127.", "169.254."))]):
        raise ValueError("This computer is on no network, so there is nobody to share with.")
    return sorted(usable, key=lambda address: (not address.startswith("192.168."), address.startswith("172.")))
