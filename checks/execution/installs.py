"""The proxy, certificate and package-index settings that installs need, from variables and from the user's files."""

import fnmatch
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

# Matched in upper case, since proxies and npm's settings come in both cases.
_VARIABLES = """
    HTTP_PROXY HTTPS_PROXY FTP_PROXY ALL_PROXY NO_PROXY
    SSL_CERT_FILE SSL_CERT_DIR NIX_SSL_CERT_FILE CURL_CA_BUNDLE REQUESTS_CA_BUNDLE HTTPLIB2_CA_CERTS
    NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO GIT_SSL_CAPATH DENO_CERT CONDA_SSL_VERIFY
    PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_NO_INDEX PIP_FIND_LINKS PIP_TRUSTED_HOST PIP_CERT PIP_PROXY PIP_CONFIG_FILE
    PIP_TIMEOUT PIP_DEFAULT_TIMEOUT PIP_RETRIES
    UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_INDEX_*_USERNAME UV_INDEX_*_PASSWORD UV_FIND_LINKS
    UV_NATIVE_TLS UV_INSECURE_HOST UV_HTTP_TIMEOUT UV_PYTHON_INSTALL_MIRROR
    NPM_CONFIG_*REGISTRY NPM_CONFIG_*PROXY NPM_CONFIG_CAFILE NPM_CONFIG_STRICT_SSL
    YARN_REGISTRY YARN_NPM_REGISTRY_SERVER YARN_HTTP*_PROXY YARN_HTTPS_CA_FILE_PATH COREPACK_NPM_REGISTRY
    CARGO_HTTP_* CARGO_NET_* CARGO_REGISTRIES_*_INDEX CARGO_REGISTRIES_*_PROTOCOL RUSTUP_DIST_SERVER
    GOPROXY GOPRIVATE GONOPROXY GOSUMDB GONOSUMDB GOINSECURE BUNDLE_MIRROR__* PUB_HOSTED_URL MVNW_REPOURL
""".split()  # noqa: SIM905
_PASSED = re.compile("|".join(map(fnmatch.translate, _VARIABLES)))
_SYSTEM_FILES = ("/etc/pip.conf", "/etc/xdg/pip/pip.conf", "/etc/npmrc", "/usr/etc/npmrc", "/etc/uv/uv.toml")

_PATH = re.compile(r"""(?:^|[\s="',]|file://)(/[^\s"',<]+)""")
_SECRET = re.compile(
    r"""://[^\s/:@]*:([^\s/@]+)@|(?:_authToken|_auth|_password|PASSWORD|Password) *= *"?([^\s"]+)|<password>([^<]+)"""
)
_LOOPBACK = re.compile(r"(?:://|@|=)(?:localhost|127\.0\.0\.1):(\d{4,5})\b")
_PROXY = re.compile(r"(?:\w+://)?(?:.*@)?([\w.-]+)(?::(\d+))?")
_MIN_SECRET = 6


def _without(keys: str, text: str) -> str:
    """Drops comments, and settings that would send an install to the real home or that only publishing needs."""
    return re.sub(rf"(?im)^[ \t]*(?:[#;]|(?:{keys})[ \t]*[=: ]).*\n?", "", text)


def _npmrc(text: str) -> str:
    """Keeps a token only for a private registry that the file names. One for the public registry is for publishing."""
    settings = [os.path.expandvars(line.strip()) for line in text.splitlines()]
    kept = [
        line for line in settings if re.match(r"(@\S+:)?registry\b|(https?-|no)?proxy|ca(file)?\b|strict-ssl", line)
    ]
    hosts = set(re.findall(r"registry *= *\"?https?:(//[^/\s\"]+)", "\n".join(kept))) - {"//registry.npmjs.org"}
    return "\n".join(kept + [line for line in settings if line.startswith(tuple(f"{host}/" for host in hosts))]) + "\n"


def _maven(text: str) -> str:
    """Keeps mirrors and proxies. The servers' passwords are for deploying."""
    sections = re.finditer(r"(?s)<(mirrors|proxies)>.*?</\1>", re.sub(r"(?s)<!--.*?-->", "", text))
    return f"<settings>{''.join(section[0] for section in sections)}</settings>\n"


def _only(keys: str, text: str) -> str:
    return "".join(re.findall(rf"(?im)^(?:{keys}) *[=:].*\n", text + "\n"))


def _git(text: str) -> str:
    section = "".join(re.findall(r"(?ims)^\[http\](.*?)(?=^\[|\Z)", text))
    return "[http]\n" + _only(r"[ \t]*(?:proxy|sslCAInfo|sslCAPath)", section)


_pip = partial(_without, "user|target|prefix|root|log|cache[-_]dir")
_cargo = partial(_without, "token|target-dir|root|rustc-wrapper")
# What to keep of each file in the user's home. It is copied to the same place in the run's home.
_FILES: dict[str, Callable[[str], str]] = {
    ".config/pip/pip.conf": _pip,
    ".pip/pip.conf": _pip,
    ".config/uv/uv.toml": partial(_without, "cache-dir|publish-url"),
    ".npmrc": _npmrc,
    ".yarnrc": partial(_without, "prefix|cache-folder|global-folder"),
    ".yarnrc.yml": partial(_only, "npmRegistryServer|httpProxy|httpsProxy|caFilePath|httpsCaFilePath"),
    ".cargo/config.toml": _cargo,
    ".cargo/config": _cargo,
    ".config/go/env": partial(_only, "GO(?:NO)?(?:PROXY|SUMDB)|GOPRIVATE|GOINSECURE|GOAUTH|GOVCS"),
    ".m2/settings.xml": _maven,
    ".gradle/gradle.properties": partial(_only, r"systemProp\.(?:https?\.\w*proxy\w*|javax\.net\.ssl\.trustStore\w*)"),
    ".gradle/init.gradle": str,
    ".gradle/init.gradle.kts": str,
    ".gitconfig": _git,
}
_MOVED_BY = {".config/": "XDG_CONFIG_HOME", ".cargo/": "CARGO_HOME", ".npmrc": "NPM_CONFIG_USERCONFIG"}


@dataclass(frozen=True)
class InstallSettings:
    variables: Mapping[str, str]
    files: Mapping[str, str]  # By path in the run's home.
    system_files: tuple[str, ...] = ()  # The text of those that the sandbox shows as they are.

    @property
    def paths(self) -> list[Path]:
        """The certificates and local indexes that they name."""
        return [Path(path) for path in _PATH.findall(self._text)]

    @property
    def secrets(self) -> set[str]:
        found = {"".join(groups) for groups in _SECRET.findall(self._text)}
        return {secret for each in found for secret in (each, unquote(each)) if len(secret) >= _MIN_SECRET}

    @property
    def loopback_ports(self) -> list[int]:
        """Where they name a proxy or an index on this machine."""
        return sorted(port for port in set(map(int, _LOOPBACK.findall(self._text))) if 1024 <= port < 2**16)

    @property
    def npm_registry(self) -> str:
        """With its token, if it has one, where a password would stand."""
        lines = (line.partition("=") for line in self.files.get(".npmrc", "").splitlines())
        settings = {name.strip(): value.strip(' "') for name, _, value in lines}
        named = [value for name, value in self.variables.items() if name.upper() == "NPM_CONFIG_REGISTRY"]
        registry = (*named, settings.get("registry") or "https://registry.npmjs.org")[0].rstrip("/")
        scheme, _, place = registry.partition("//")
        token = settings.get(f"//{place}/:_authToken")
        return f"{scheme}//:{quote(token, safe='')}@{place}" if token else registry

    @property
    def java_options(self) -> list[str]:
        """The proxy variables as Java takes them. The wrappers of Maven and Gradle read no settings file."""
        variables = {name.lower(): value for name, value in self.variables.items()}
        options = []
        for scheme in ("http", "https"):
            if proxy := _PROXY.match(variables.get(f"{scheme}_proxy", "")):
                options += [f"-D{scheme}.proxyHost={proxy[1]}", f"-D{scheme}.proxyPort={proxy[2] or 80}"]
        direct = ["localhost", "127.0.0.1", *variables.get("no_proxy", "").replace(",", " ").split()]
        if options:
            options.append("-Dhttp.nonProxyHosts=" + "|".join(f"*{host.lstrip('*')}" for host in direct))
        return options

    @property
    def _text(self) -> str:
        variables = (f"{name}={value}" for name, value in self.variables.items() if name.upper() != "NO_PROXY")
        return "\n".join([*variables, *self.files.values(), *self.system_files])


def install_settings() -> InstallSettings:
    variables = {name: value for name, value in os.environ.items() if _PASSED.match(name.upper())}
    files = {name: keep(text) for name, keep in _FILES.items() if (text := _read(_real_path(name)))}
    system = (*_SYSTEM_FILES, variables.get("PIP_CONFIG_FILE", os.devnull))
    return InstallSettings(variables, files, tuple(_pip(_read(Path(path))) for path in system))


def _real_path(name: str) -> Path:
    for start, variable in _MOVED_BY.items():
        if name.startswith(start) and os.environ.get(variable):
            return Path(os.environ[variable], name.removeprefix(start))
    return Path.home() / name


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""
