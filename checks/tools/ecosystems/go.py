"""Go."""

import re

from checks.tools.ecosystem import Does, Ecosystem, InstallRecord, Says, pinned
from checks.tools.standings import FETCHING, changes, installs, resolves, safe
from checks.tools.task_names import BY_ITS_NAME, USUAL_TASK

COMMANDS = (
    pinned("install", "go mod download", "go", "mod (?:download|verify|vendor|tidy)"),
    Does("install", "go get ./...", "go", r"get(?: -\S+)*(?: \.\S*)?$"),
    Does("install-self", "go install ./cmd/widget", "go", r"install(?: -\S+)*(?: \.\S*)?$", also="build"),
    Does("install-published", "go install example.com/widget@latest", "go", "install|get"),
    pinned("benchmark", "go test -bench=.", "go", r"test (?:.* )?-bench\S*"),
    pinned("test", "go test ./...", "go", "test"),
    pinned("test", "gotestsum", "gotestsum ginkgo"),
    pinned("build", "go build ./...", "go", "build|generate"),
    pinned("lint", "go vet ./...", "go", "vet"),
    pinned("lint", "golangci-lint run", "golangci-lint staticcheck"),
    Does("lint", "govulncheck ./...", "govulncheck golint"),
    pinned("format", "go fmt ./...", "go", "fmt"),
    pinned("format", "gofmt -l .", "gofmt gofumpt"),
    Does("run", "go run .", "go", "run|tool"),
    pinned("watch", "air", "air"),
    Does("scaffold", "go mod init demo", "go", "mod init"),
    Does("publish", "goreleaser release", "goreleaser"),
    Does("inspect", "go env", "go", "env|list|doc"),
    pinned(BY_ITS_NAME, "mage test", "mage", USUAL_TASK),
)

STANDINGS = (
    safe("gofmt -l .", "gofmt staticcheck golangci-lint"),
    safe("go vet ./...", "go", "build|test|vet|list|version|env|doc"),
    changes("gofmt -w .", "gofmt", argument="-w"),
    installs("go mod download", "go", FETCHING),
    resolves("go test ./...", "go", "build|test|run|vet|generate|list|tool"),
    resolves("golangci-lint run", "golangci-lint"),
)

ERRORS = (
    Says("unreachable", r"dial (?:tcp|udp)\b.*(?:lookup|i/o timeout)", "dial tcp: lookup example.com: no such host"),
    Says(
        "unreachable",
        r"proxyconnect tcp|reading https://\S+ (?:403|5\d\d)",
        "go: x: reading https://example.com/x: 403 Forbidden",
    ),
    Says(
        "wrong-version",
        r"requires go ?>= ?\d|module requires Go \d|toolchain not available|invalid go version .*must match format",
        "go: go.mod requires go >= 1.30",
        "Go",
    ),
    Says("denied", r"fork/exec (\S+): permission denied", "fork/exec ./build.sh: permission denied"),
    Says("missing-manifest", r"go\.mod file not found|not contain main module", "go.mod file not found", "go.mod"),
    Says("missing-path", r"stat (\S+): directory not found|no Go files in (\S+)", "stat /w/cmd/x: directory not found"),
    Says(
        "missing-go-module",
        r"no required module provides package ([^\s;]+)",
        "main.go:4:2: no required module provides package example.com/widget; to add it:",
    ),
    Says("compile-error", r"^\S+\.go:\d+:\d+: ", "./main.go:5:2: undefined: x"),
    Says("unknown-word", r"flag provided but not defined: (\S+)", "flag provided but not defined: -fast"),
    Says("stale-lock", r"updates to go\.mod needed|inconsistent vendoring", "go: updates to go.mod needed"),
    Says("too-slow", "^panic: test timed out", "panic: test timed out after 10m0s"),
)


def _unpacked_module(path: str) -> list[tuple[str, str]]:
    """A capital is spelt with `!` there. A module's own folders are not modules."""
    found = re.findall(r"/go/pkg/mod/([^@]+)@(v[^/]+)$", path)
    return [(re.sub("!(.)", lambda letter: letter[1].upper(), name), version) for name, version in found]


_MODULES = " ".join(f"go/pkg/mod/*.*/{'*/' * depth}*@v*" for depth in range(3))
INSTALLED = (InstallRecord(_MODULES, _unpacked_module, by_path=True),)

GO = Ecosystem(
    "go",
    COMMANDS,
    STANDINGS,
    ERRORS,
    INSTALLED,
    bundled="go gofmt",
    managers="go",
    default_files={"go run .": "main.go"},
    task_runners="mage",
    valued="-tags -ldflags",
    narrowing=r"--?run(?:=\S*)?",
    global_options={"go": "-C"},
    how_to_get={
        "go gofmt": "Go, from go.dev/dl or `apt install golang`",
        "golangci-lint": "its release, from golangci-lint.run",
    },
    well_known="air dlv ginkgo go gofmt gofumpt goimports golangci-lint golint goreleaser gotestsum govulncheck mage "
    "staticcheck",
)
