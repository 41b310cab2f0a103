"""Make a self-signed Ed25519 certificate, which `ssl` can use but cannot make.

The arithmetic is that of RFC 8032, section 5.1. It does not take constant time, which is harmless
for one signature that nobody can ask for. Use it for nothing else.
"""

import base64
import ssl
from hashlib import sha512

_P = 2**255 - 19
_ORDER = 2**252 + 27742317777372353535851937790883648493
_D = -121665 * pow(121666, -1, _P) % _P
_BASE = (
    15112221349535400772501151409588531511454012693041857206046113283949847762202,
    4 * pow(5, -1, _P) % _P,
)


def _add(one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int]:
    (x1, y1), (x2, y2) = one, other
    product = _D * x1 * x2 * y1 * y2 % _P
    inverse = pow(1 - product * product, -1, _P)  # of both denominators at once
    x = (x1 * y2 + x2 * y1) * (1 - product) * inverse
    y = (y1 * y2 + x1 * x2) * (1 + product) * inverse
    return x % _P, y % _P


def _times_base(scalar: int) -> bytes:
    point = 0, 1
    for bit in f"{scalar:b}":
        point = _add(point, point)
        if bit == "1":
            point = _add(point, _BASE)
    x, y = point
    return (y | (x & 1) << 255).to_bytes(32, "little")


def _hashed(data: bytes) -> int:
    return int.from_bytes(sha512(data).digest(), "little") % _ORDER


def _der(tag: int, *parts: bytes) -> bytes:
    """Nothing here has over 255 bytes."""
    content = b"".join(parts)
    return bytes([tag, 0x81, len(content)] if len(content) > 127 else [tag, len(content)]) + content


_INTEGER, _BITS, _OCTETS, _OID, _UTF8, _UTC_TIME, _TIME = 2, 3, 4, 6, 12, 23, 24
_SEQUENCE, _SET, _VERSION = 0x30, 0x31, 0xA0
_ED25519 = _der(_SEQUENCE, _der(_OID, bytes([43, 101, 112])))
_COMMON_NAME = _der(_SEQUENCE, _der(_OID, bytes([85, 4, 3])), _der(_UTF8, b"drawpoker"))
_NAME = _der(_SEQUENCE, _der(_SET, _COMMON_NAME))
_ALWAYS = _der(_SEQUENCE, _der(_UTC_TIME, b"000101000000Z"), _der(_TIME, b"99991231235959Z"))


def self_signed(private_key: bytes) -> str:
    """Return, as PEM, a certificate for 32 random bytes, and then those as its private key."""
    digest = sha512(private_key).digest()
    scalar = int.from_bytes(digest[:32], "little") & (2**254 - 8) | 2**254
    public_key = _times_base(scalar)
    signed = _der(
        _SEQUENCE,
        _der(_VERSION, _der(_INTEGER, b"\2")),  # which means version 3
        _der(_INTEGER, b"\1"),  # the serial number
        _ED25519,
        _NAME,
        _ALWAYS,
        _NAME,
        _der(_SEQUENCE, _ED25519, _der(_BITS, b"\0", public_key)),
    )
    nonce = _hashed(digest[32:] + signed)
    commitment = _times_base(nonce)
    proof = (nonce + _hashed(commitment + public_key + signed) * scalar) % _ORDER
    signature = _der(_BITS, b"\0", commitment, proof.to_bytes(32, "little"))
    certificate = ssl.DER_cert_to_PEM_cert(_der(_SEQUENCE, signed, _ED25519, signature))
    pkcs8 = _der(
        _SEQUENCE, _der(_INTEGER, b"\0"), _ED25519, _der(_OCTETS, _der(_OCTETS, private_key))
    )
    key = base64.b64encode(pkcs8).decode()
    return f"{certificate}-----BEGIN PRIVATE KEY-----\n{key}\n-----END PRIVATE KEY-----\n"
