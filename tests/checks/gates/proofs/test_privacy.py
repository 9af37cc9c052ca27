from tests.checks.gates.manifests import document, gates

# Put together here, so that this file passes the proof itself.
NAME, EMAIL = "some" + "one", "some" + "one@" + "company.io"
HOMES = [f"/home/{NAME}", f'"/Users/{NAME}/a"', rf"C:\Users\{NAME}", rf"c:\\users\\{NAME}", f"file:///home/{NAME}/a"]
HOMES += [f"cc -I/home/{NAME}", f"/mnt/c/Users/{NAME}", f"C:/Users/{NAME}"]
HARMLESS = """/home/runner/work /Users/example/a /home/user. /home/$USER https://example.com/home/news ./home/index.js
a@example.com b@mail.example.org 1+bot[bot]@users.noreply.github.com noreply@github.com
git@github.com:a/b icon@2x.png left-pad@1.2.3 fallow@latest https://name:word@host.io/a"""


def test_it_prints_the_place_and_kind_and_never_the_match(make_repo):
    repo = make_repo({"a.txt": "\r\n".join(["fine", EMAIL, "a@example.com." + "company.io", *HOMES])})
    result = gates(repo, "privacy")
    homes = [f"a.txt:{line}: home-path" for line in range(4, 4 + len(HOMES))]
    assert (result.exit_code, result.stdout.splitlines()) == (4, ["a.txt:2: email", "a.txt:3: email", *homes, "FAIL"])
    assert NAME not in gates(repo, "privacy", "--json").output


def test_examples_lock_files_binaries_and_untracked_files_pass(make_repo):
    repo = make_repo({"a.txt": HARMLESS, "uv.lock": EMAIL, "a/package-lock.json": EMAIL, "a.bin": f"\0{EMAIL}"})
    repo.write({"untracked": EMAIL})
    assert (document(repo, "privacy")["verdict"], document(repo, "privacy")["files"]) == ("PASS", 1)


def test_denylisted_words_come_from_the_git_folder_and_the_environment(make_repo, monkeypatch, tmp_path):
    repo = make_repo({"acme.md": "ACME_key\nmyAcmeClient\nplacement\nZeta Corp\nomega"})
    repo.write({".git/hard-eng/privacy-denylist.txt": "\ufeff# Clients\r\nacme\r\n\r\nlace"})
    assert gates(repo, "privacy").stdout == "***.md:1: denylist\n***.md:2: denylist\nFAIL\n"
    monkeypatch.setenv("HARD_ENG_PRIVACY_DENYLIST", "zeta corp, other")
    assert "***.md:4: denylist" in gates(repo, "privacy").stdout
    monkeypatch.setenv("HARD_ENG_PRIVACY_DENYLIST", str(tmp_path / "words"))
    assert gates(repo, "privacy").exit_code == 2
    (tmp_path / "words").write_text("omega")
    assert "***.md:5: denylist" in gates(repo, "privacy").stdout


def test_staged_reads_the_index_and_not_the_disk(make_repo):
    repo = make_repo({"old.txt": EMAIL})
    repo.write({"a.txt": "fine", "b.txt": f"\n{EMAIL}"})
    repo.git("add", ".")
    repo.write({"a.txt": EMAIL, "b.txt": "fine"})
    assert gates(repo, "privacy", "--staged").stdout == "b.txt:2: email\nFAIL\n"
    repo.git("add", "b.txt")
    assert gates(repo, "privacy", "--staged").verdict == "PASS"
