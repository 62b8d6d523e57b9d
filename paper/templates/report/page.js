// What every report does: unpack its figures and CSV files, and open the section that a link names.
"use strict";

const files = JSON.parse(document.getElementById("files").textContent);

async function unpack(name, type) {
  const packed = Uint8Array.from(atob(files[name]), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Blob([await new Response(stream).arrayBuffer()], { type });
}

function download(name, blob) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name }).click();
}

function reveal() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (!target) return;
  target.closest("details")?.setAttribute("open", "");
  target.scrollIntoView();
}

for (const image of document.querySelectorAll("img[data-file]")) {
  unpack(image.dataset.file, "image/svg+xml").then((blob) => (image.src = URL.createObjectURL(blob)));
}
for (const button of document.querySelectorAll("[data-download]")) {
  const name = button.dataset.download;
  button.addEventListener("click", async () => download(name, await unpack(name, "text/csv")));
}
addEventListener("hashchange", reveal);
reveal();
