"""Why a command would not work unattended, here, as written. One module a kind of hint."""
