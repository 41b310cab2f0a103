import base64
import random
import shutil
import ssl
import subprocess
from hashlib import sha256

import pytest

from drawpoker.common.errors import BadInput
from drawpoker.server.net.certificates import own_certificate
from drawpoker.server.net.self_signed import self_signed


@pytest.mark.skipif(not shutil.which("openssl"), reason="compares with the openssl command")
@pytest.mark.parametrize(
    "secret", [bytes(32), b"\xff" * 32, *(random.Random(seed).randbytes(32) for seed in range(6))]
)
def test_openssl_derives_the_same_public_key_and_signature(tmp_path, secret):
    def openssl(line):
        return subprocess.check_output(["openssl", *line.split()], cwd=tmp_path)

    (tmp_path / "k").write_text(self_signed(secret))
    assert openssl("verify -check_ss_sig -CAfile k k") == b"k: OK\n"
    assert openssl("pkey -in k -outform DER").endswith(secret)
    assert openssl("pkey -in k -pubout") == openssl("x509 -in k -noout -pubkey")
    der = openssl("x509 -in k -outform DER")
    (tmp_path / "signed").write_bytes(der[3:-74])
    assert openssl("pkeyutl -sign -inkey k -rawin -in signed") == der[-64:]


def test_the_key_lasts_in_a_folder_and_is_new_without_one(tmp_path):
    key = own_certificate(str(tmp_path)).dealer_key
    text = (tmp_path / "key.pem").read_text()
    der = ssl.PEM_cert_to_DER_cert(text[: text.index("-----BEGIN PRIVATE")])
    assert key == base64.b32encode(sha256(der).digest())[:20].decode().lower()
    (tmp_path / "key.pem").write_text("\ufeff" + text, "utf-8", newline="\r\n")
    assert own_certificate(str(tmp_path)).dealer_key == key
    assert len({key, own_certificate().dealer_key, own_certificate().dealer_key}) == 3


@pytest.mark.parametrize("length", [0, 200, -60])
def test_a_damaged_key_is_named_and_kept(tmp_path, length):
    (path := tmp_path / "key.pem").write_text(text := self_signed(bytes(32))[:length])
    with pytest.raises(BadInput, match=r"key\.pem is damaged"):
        own_certificate(str(tmp_path))
    assert path.read_text() == text
