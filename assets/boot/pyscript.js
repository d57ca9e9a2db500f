// PyScript compiles the hooks for its workers from text, which the content security policy forbids.
// This page starts none of those workers.
import { hooks } from "@pyscript/core";

for (const callbacks of Object.values(hooks.worker)) callbacks.clear();
