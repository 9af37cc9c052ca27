"""Node.js, with Bun and Deno. Every way to run a package script reads `npm SCRIPT` here."""

import json
import re

from checks.tools.ecosystem import Does, Ecosystem, InstallRecord, Says, pinned
from checks.tools.standings import CHECKING, FETCHING, ONLY_CHECKS, RESOLVING, changes, installs, resolves, safe
from checks.tools.task_names import BY_ITS_NAME, USUAL_TASK

_FLAGS = (
    r"(?: --(?:prefix|cwd|dir|omit|include|only|registry|loglevel|filter|workspace) [^\s-]\S*| -\S+(?: \d+)?){0,12}"
)
_MANAGERS = "npm pnpm yarn bun"
_OPTIONS = "--prefix -C --dir --cwd --workspace -F --filter --registry --loglevel --userconfig --tag --access --otp"

COMMANDS = (
    pinned("install-self", "npm install -g", "npm", r"(?:i|install) (?:-g|--global)$"),
    pinned("install", "npm ci", "npm", r"(?:i|install|ci)(?: -\S+)*$"),
    pinned("install", "yarn", "yarn", "$"),
    Does("install", "pnpm install --filter web", "npm", f"(?:i|install|ci|clean-install){_FLAGS}$"),
    Does("install", "npm it", "npm", "it|cit|install-test", also="test"),
    Does("install", "yarn --frozen-lockfile", "npm", "--(?:immutable|frozen-lockfile|pure-lockfile|ignore-engines)"),
    Does("install", "lerna bootstrap", "lerna rush deno", "bootstrap|update|install$"),
    Does("install-self", "npm link", "npm", rf"link{_FLAGS}$|(?:i|install){_FLAGS} \./?"),
    Does("install-published", "npm install widget", "npm", r"(?:global )?(?:install|i|add)"),
    Does("install-toolchain", "corepack enable", "corepack enable"),
    Does("install-toolchain", "playwright install", "playwright cypress", "install"),
    pinned("test", "npm t", "npm", r"t(?: -\S+)*$"),
    pinned("test", "jest", "jest vitest mocha ava"),
    pinned("test", "playwright test", "playwright", "test"),
    Does("test", "node --test", "node", "... --test"),
    Does("test", "tap", "tap karma nyc c8 jasmine uvu"),
    pinned("format", "prettier --write .", "prettier"),
    pinned("lint", "eslint .", "eslint biome oxlint stylelint"),
    pinned("lint", "tsc --noEmit", "tsc vue-tsc", "... --noEmit"),
    Does("lint", "npm audit", "npm", "audit"),
    Does("lint", "xo", "xo standard knip"),
    pinned("watch", "tsc -w", "tsc rollup webpack babel sass mocha", "... -w"),
    pinned("watch", "tsx watch main.ts", "tsx", "watch"),
    pinned("build", "tsc", "tsc vue-tsc"),
    Does("build", "vite build", "vite next nuxt nuxi astro gatsby ng parcel docusaurus vitepress nest", "build"),
    Does("build", "npm pack", "npm", "pack|rebuild"),
    pinned("serve", "http-server", "nodemon http-server live-server serve webpack-dev-server browser-sync json-server"),
    pinned("serve", "lite-server", "lite-server start-storybook"),
    pinned("serve", "next dev", "next nuxt nuxi astro remix gatsby expo react-native", "dev|develop|start|preview"),
    pinned("serve", "nest start", "react-scripts nest", "dev|develop|start|preview"),
    pinned("serve", "vite dev", "vite wrangler vercel netlify tauri docusaurus vitepress", "dev|start|preview"),
    pinned("serve", "storybook dev", "storybook mint mintlify", "dev|start|preview"),
    pinned("serve", "vite", "vite", r"(?:--\S+(?: \d+)? ?)*$"),
    pinned("serve", "parcel index.html", "parcel", r"(?!build)\S+"),
    pinned("serve", "npm run develop", "npm", "develop"),
    pinned("serve", "firebase emulators:start", "firebase", "emulators:start"),
    Does("build", "rollup -c", "webpack rollup esbuild tsup babel unbuild tsdown", "(?!serve).*"),
    Does("migrate", "prisma migrate dev", "prisma knex sequelize drizzle-kit", r"migrate\S*|db\S*|push"),
    Does("configure", "prisma generate", "prisma", "generate"),
    Does("publish", "npm publish", "npm lerna changeset", "publish|version"),
    Does("git", "pnpm changeset", "npm", "changeset|commit"),
    pinned("scaffold", "npm create vite", "npm", "create|create-project"),
    Does("scaffold", "npm init", "npm", "init$|init [^-].*|init (?:-y|--yes)"),
    Does("clean", "npm uninstall widget", "npm", "uninstall|remove|unlink"),
    Does("inspect", "npm ls", "npm", "ls|list|view|outdated"),
    Does("run", "tsx main.ts", "tsx ts-node"),
    pinned(BY_ITS_NAME, "npm run lint", "npm turbo nx gulp grunt deno", USUAL_TASK),
)

STANDINGS = (
    safe("jest", "jest vitest mocha ava tap eslint stylelint tsc prettier oxlint"),
    safe("npm run lint", _MANAGERS, f"(?:run |run-script )?{CHECKING}|ls|list"),
    safe("vite build", "biome vite next docusaurus", "check|lint|build"),
    safe("deno test", "deno playwright", CHECKING),
    safe("deno fmt --check", "deno", argument=ONLY_CHECKS),
    changes("prettier -w .", "prettier", argument="-w"),
    installs("npm ci", _MANAGERS, r"install|i|ci|it|cit|add|update|up|upgrade|create|init \S+|dlx|audit|outdated"),
    installs("npm view widget", _MANAGERS, "view|fetch"),
    installs("yarn --frozen-lockfile", "yarn", "$"),
    installs("corepack enable", "corepack"),
    installs("playwright install", "playwright deno", FETCHING),
    resolves("npx eslint .", "npx pnpx bunx"),
    resolves("npm exec eslint", "npm bun", "exec|x"),
    resolves("deno task build", "deno", RESOLVING),
)

ERRORS = (
    Says("not-fetched", r"(?i)error: '?fetch failed", "TypeError: fetch failed"),
    Says("missing-script", r'^Unknown command: "([^"]+)"', 'Unknown command: "lint"'),
    Says("unreachable", r"\b(?:EAI_AGAIN|ENOTFOUND|ENETUNREACH|EHOSTUNREACH)\b", "npm error code EAI_AGAIN"),
    Says("unreachable", r"\bENOTCACHED\b", "npm error code ENOTCACHED"),
    Says("unreachable", "SELF_SIGNED_CERT|UNABLE_TO_GET_ISSUER|PKIX path", "npm error code SELF_SIGNED_CERT_IN_CHAIN"),
    Says("unreachable", r"npm (?:error|ERR!) (?:network|code E(?:403|5\d\d|CONNRESET))", "npm error code E503"),
    Says(
        "unreachable",
        "Error when performing the request to|ERR_PNPM_FETCH_(?:403|5)",
        "Error when performing the request to x",
    ),
    Says("missing-program", r"\bspawn(?:Sync)? (\S+) ENOENT|Failed to spawn: `([^`]+)`", "Error: spawn git-lfs ENOENT"),
    Says(
        "wrong-version",
        "(?:error|ERR!) (?:code EBADENGINE|engine Unsupported)|UNSUPPORTED_ENGINE",
        "npm error code EBADENGINE",
        "Node.js or npm",
    ),
    Says(
        "wrong-version",
        r'The engine "\w+" is incompatible',
        'error x@1.0.0: The engine "node" is incompatible with this module.',
        "Node.js or npm",
    ),
    Says("wrong-version", r"\bnode: bad option", "node: bad option: --experimental-strip-types", "Node.js or npm"),
    Says("wrong-version", "EBADDEVENGINES", "npm error code EBADDEVENGINES", "Node.js or npm"),
    Says(
        "wrong-version",
        "ERR_UNKNOWN_BUILTIN_MODULE",
        "Error [ERR_UNKNOWN_BUILTIN_MODULE]: No such built-in module",
        "Node.js",
    ),
    Says(
        "wrong-version",
        "LOCKFILE_BREAKING_CHANGE|not compatible lockfile|BAD_PM_VERSION",
        "ERR_PNPM_BAD_PM_VERSION",
        "pnpm",
    ),
    Says(
        "wrong-version",
        "the current global version of Yarn is",
        "However the current global version of Yarn is 1.22.22.",
        "Yarn",
    ),
    Says(
        "needs-a-browser",
        r"No binary for \w+ browser|Executable doesn't exist at|Could not find Chrom",
        "Could not find Chrome",
    ),
    Says("missing-script", r'[Mm]issing script: "?([^\s"]+)', 'npm error Missing script: "lint"'),
    Says(
        "missing-script",
        r'Command "([^"]+)" not found|(?:Script not found|find a script named) "([^"]+)"',
        'error Command "x" not found.',
    ),
    Says(
        "missing-manifest",
        r"ENOENT.* open '([^']*package\.json)'",
        "npm error enoent ENOENT: no such file, open '/w/package.json'",
        "package.json",
    ),
    Says(
        "missing-manifest",
        r"Couldn't find a package\.json|NO_IMPORTER_MANIFEST_FOUND",
        "error Couldn't find a package.json file in /w",
        "package.json",
    ),
    Says(
        "missing-manifest",
        "can only install with an existing package-lock",
        "`npm ci` can only install with an existing package-lock.json",
        "package-lock.json",
    ),
    Says(
        "missing-package",
        r"No matching version found for (\S+?)\.?$",
        "npm error notarget No matching version found for x@^9.",
    ),
    Says(
        "missing-package",
        "404 +(?:The requested resource )?'([^']+)' (?:is not in|could not be found)",
        "404  'x@*' is not in this registry.",
    ),
    Says(
        "missing-node-module",
        "Cannot find (?:module|package) '([^']+)'(?! or its corr)",
        "Error: Cannot find module 'express'",
    ),
    Says(
        "compile-error",
        r"\berror (?:TS|CS)\d+:",
        "src/a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.",
    ),
    Says(
        "newer-code",
        r"SyntaxError|is not a (?:function|constructor)|ReferenceError|ERR_(?:REQUIRE_ESM|UNKNOWN_FILE_EXTENSION)",
        "TypeError: Object.groupBy is not a function",
        "node",
    ),
    Says("denied", r"\bspawn(?:Sync)? (\S+) EACCES", "Error: spawn ./build.sh EACCES"),
    Says(
        "withheld",
        r"https?://\S+\.tgz\b.*(?:\b404\b|Not Found)|\b404\b.*https?://\S+\.tgz",
        "404 Not Found - GET https://example.com/x-1.0.0.tgz",
    ),
    Says("no-tests", "^Error: no test specified", "Error: no test specified"),
    Says(
        "lint-findings",
        r"^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?\S|^\s+\d+:\d+\s+error\s",
        "  1:7  error  'x' is never used  no-unused-vars",
    ),
    Says(
        "unverified-download",
        "Cannot find matching keyid|No compatible signature found",
        "Error: Cannot find matching keyid: {}",
    ),
    Says(
        "needs-a-person",
        r"\.(?:setRawMode|getWindowSize|cursorTo|moveCursor|clearLine|getColorDepth|hasColors) is not a function",
        "TypeError: process.stdout.cursorTo is not a function",
    ),
    Says(
        "needs-a-person",
        "Raw mode is not supported|ERR_TTY_INIT_FAILED",
        "ERROR Raw mode is not supported on the current process.stdin",
    ),
    Says(
        "not-installed",
        "find the node_modules state file",
        "Usage Error: Couldn't find the node_modules state file",
        "node",
    ),
    Says(
        "stale-lock",
        "ERR_PNPM_(?:OUTDATED_LOCKFILE|LOCKFILE_CONFIG_MISMATCH)|YN0028",
        "ERR_PNPM_OUTDATED_LOCKFILE  Cannot install",
    ),
    Says(
        "too-slow",
        r"Exceeded timeout of|Timeout of \d+ms exceeded|imed out (?:in|after) \d+ ?ms",
        "Error: Test timed out in 5000ms.",
    ),
)


def _package(text: str) -> list[tuple[str, str]]:
    package = json.loads(text)
    return [(package["name"], package["version"])]


def _stored_by_pnpm(path: str) -> list[tuple[str, str]]:
    folder = path.rpartition("/")[2]
    return [(name.replace("+", "/"), version) for name, version in re.findall(r"^(@?[^@]+)@(\d[^_(]*)", folder)]


INSTALLED = (
    InstallRecord("node_modules/*/package.json node_modules/@*/*/package.json", _package),
    InstallRecord("*/node_modules/*/package.json npm/lib/node_modules/*/package.json", _package),
    InstallRecord("node_modules/.pnpm/*@*", _stored_by_pnpm, by_path=True),
)

NODE = Ecosystem(
    "node",
    COMMANDS,
    STANDINGS,
    ERRORS,
    INSTALLED,
    bundled="node npm npx corepack",
    interpreters="node",
    endings="js mjs cjs",
    managers="npm npx pnpm pnpx yarn bun bunx deno corepack bower",
    default_files={"npm": "package.json"},
    task_runners="npm nr turbo nx gulp grunt deno lerna run-s run-p npm-run-all",
    fetching="npx bunx pnpx",
    run_with={"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"},
    valued="--prefix --registry --filter -F --workspace --tag",
    narrowing=r"-t|-g|--grep\S*|--testNamePattern\S*|--test-name-pattern\S*|[^*\s]+[._-](?:test|spec)\.[cm]?[jt]sx?",
    global_options={
        "npm": f"{_OPTIONS} -w",
        "pnpm": f"{_OPTIONS} --reporter --workspace-concurrency",
        "yarn": f"{_OPTIONS} -w --from --include --exclude -j --jobs",
        "bun": f"{_OPTIONS} -w",
    },
    how_to_get={
        "node npm npx corepack": "Node.js, from nodejs.org or `apt install nodejs npm`",
        "bower eslint jest mocha pnpm prettier yarn": "`npm install -g {}`",
        "tsc": "`npm install -g typescript`",
        "grunt gulp": "`npm install -g {}-cli`",
        "bun": "Bun, from bun.sh",
        "deno": "Deno, from deno.com",
    },
    well_known="astro ava biome bower bun bunx changeset corepack cypress deno eas electron esbuild eslint expo "
    "firebase gatsby grunt gulp http-server jest karma lerna mocha netlify next ng node nodemon npm npx "
    "nuxt nx nyc oxlint parcel playwright pm2 pnpm pnpx prettier prisma react-native rollup rush serve "
    "supabase tap ts-node tsc tsx turbo vercel vite vitest vue webpack wrangler yarn",
)
