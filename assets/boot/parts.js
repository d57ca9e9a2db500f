// The runtime's parts. They are gzipped by the build, because hosts do not compress binary files,
// and come from sibling files on the site or from base64 further down the single file.
const addresses = JSON.parse(document.getElementById("parts").textContent);

const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

async function inlined(name) {
  await parsed;
  const text = document.getElementById(`part-${name}`).textContent;
  return Uint8Array.fromBase64
    ? new Response(Uint8Array.fromBase64(text))
    : fetch(`data:;base64,${text}`);
}

export async function partBytes(name) {
  const address = addresses[name];
  try {
    const response = await (address ? fetch(address) : inlined(name));
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const inflated = response.body.pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(inflated).arrayBuffer());
  } catch (error) {
    const remedy = address
      ? "Check the connection and reload. If this is your site, upload the whole folder again."
      : "Copy this file again: it is damaged or cut short.";
    throw new Error(`${address ?? name} is missing or damaged (${error.message}). ${remedy}`);
  }
}

export async function importPart(name) {
  const source = new Blob([await partBytes(name)], { type: "text/javascript" });
  return import(URL.createObjectURL(source));
}
