// The page shows local times, so the date filter counts local days. Without a script, both are UTC.
"use strict";

document.getElementById("zone").value = Intl.DateTimeFormat().resolvedOptions().timeZone;
