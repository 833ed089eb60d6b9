"""IP addresses, as sockets, proxies and URLs write them."""

from ipaddress import IPv6Address


def plain_address(written: str) -> str:
    """An IPv6 address without brackets, port or dotted part, and as IPv4 if it only maps that. Other text is kept."""
    text = written.strip().strip('"')
    try:
        address = IPv6Address(text[1:].partition("]")[0] if text.startswith("[") else text)
    except ValueError:
        return written
    return str(address.ipv4_mapped or address)


def url_host(host: str) -> str:
    """A name or an address as it stands in a URL and in the header `Host`."""
    return f"[{host}]" if ":" in host and not host.startswith("[") else host
