"""Reads a report as a program would, and opens it in Chromium."""

import base64
import csv
import html
import io
import json
import re
import shutil
import subprocess

import pytest
from programs import execute

HOSTILE = "=a 'b\" <script>document.title=1</script> $(touch pwned) `touch pwned`"

# A frame round the page, which reports what the browser has made of it.
FRAME = """<iframe src="page.html" width="1200"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document;
  document.querySelector("pre").textContent = JSON.stringify({
    title: page.title, text: page.body.innerText, scripts: page.scripts.length,
    widths: [...page.images].map(image => image.naturalWidth),
    outside: [...page.querySelectorAll("[src], [href]")]
      .map(e => e.getAttribute("src") ?? e.getAttribute("href")).filter(a => !/^(#|data:)/.test(a))
  });
};
</script>"""


def report(*arguments, out):
    run = execute("ridgepoint", "report", *arguments, "--out", out)
    assert (run.status, run.stderr) == (0, "")
    return out.read_text()


def findings(page):
    return [html.unescape(claim) for claim in re.findall(r"<li><b>(.*?)</b>", page)]


def download(page, name):
    return base64.b64decode(re.search(rf'download="{name}" href="data:[^,]*,([^"]*)"', page)[1])


def rows(page, name):
    return list(csv.DictReader(io.StringIO(download(page, f"{name}.csv").decode())))


def in_browser(page, folder):
    if not shutil.which("chromium"):
        pytest.skip("there is no chromium")
    (folder / "page.html").write_text(page)
    (folder / "frame.html").write_text(FRAME)
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"]
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--allow-file-access-from-files"]
    options += [f"--user-data-dir={folder}/profile", "--dump-dom"]
    command = ["chromium", *offline, *options, (folder / "frame.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
    return json.loads(html.unescape(re.search(r"<pre>(.*?)</pre>", shown)[1]))
