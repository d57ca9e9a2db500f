// The runtime's parts. They are gzipped by the build, because hosts do not compress binary files,
// and come from sibling files on the site or from base64 further down the single file.
import { download } from "./download.js";

// Each part's address and size. The single file lists none.
const hosted = JSON.parse(document.getElementById("parts").textContent);

const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

async function inlined(name) {
  await parsed;
  const text = document.getElementById(`part-${name}`)?.textContent;
  if (!text) throw new Error("it is not in the file");
  const response = Uint8Array.fromBase64
    ? new Response(Uint8Array.fromBase64(text))
    : await fetch(`data:;base64,${text}`);
  return response.body;
}

function loadFailure(name, error) {
  let remedy = "Check the connection and reload. If this is your site, upload all of it again.";
  if (!Object.keys(hosted).length) {
    remedy = "Copy this file again: it is damaged or cut short.";
  } else if (location.protocol === "file:") {
    remedy = "This copy needs a web server. From a disk, open bias-variance-lab.html instead.";
  } else if (origin === "null") {
    remedy =
      "The frame around this page is sandboxed. Open the page in a tab of its own, or add " +
      "allow-same-origin to the frame's sandbox.";
  }
  const state = error.name === "TimeoutError" ? "has stopped arriving" : "is missing or damaged";
  return new Error(`${name} ${state} (${error.message}). ${remedy}`);
}

export async function partBytes(name) {
  const part = hosted[name];
  try {
    return await (part ? download(part, inflate) : inflate(await inlined(name)));
  } catch (error) {
    throw loadFailure(part?.address ?? name, error);
  }
}

async function inflate(stream) {
  const inflated = stream.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(inflated).arrayBuffer());
}

export async function importPart(name) {
  const source = new Blob([await partBytes(name)], { type: "text/javascript" });
  return import(URL.createObjectURL(source));
}
