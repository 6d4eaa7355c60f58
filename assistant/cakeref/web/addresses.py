"""The addresses at which phones might reach this computer."""

import re
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

import ifaddr

LOOPBACK = "127.0.0.1"
_VIRTUAL = re.compile(
    r"^(br-|bridge|lxc|lxd|tap|tun|utun|veth|virbr|wg|zt)|docker|hyper-v|tailscale|vbox|virtualbox|vmnet|vmware|vpn"
    r"|wireguard|wintun|zerotier",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^(wl|en0)|wi-?fi|wireless|802\.11", re.IGNORECASE)
_HOME_NETWORKS = IPv4Network("192.168.0.0/16"), IPv4Network("10.0.0.0/8"), IPv4Network("172.16.0.0/12")


class Address(NamedTuple):
    number: str
    adapter: str


def local_addresses() -> list[Address]:
    """The likeliest first, and the loopback address only if there is no other. Nothing is sent to find them."""
    found = {
        Address(ip.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not IPv4Address(ip.ip).is_loopback
    }
    return sorted(found, key=_unlikeliness) or [Address(LOOPBACK, "")]


def _unlikeliness(address: Address) -> tuple[bool, bool, int, bool, str]:
    number = IPv4Address(address.number)
    network = next((at for at, one in enumerate(_HOME_NETWORKS) if number in one), len(_HOME_NETWORKS))
    virtual, wired = bool(_VIRTUAL.search(address.adapter)), not _WIRELESS.search(address.adapter)
    return number.is_link_local, virtual, network, wired, address.number
