// The bots think in a worker, so that a slow search never freezes the page.
import { load, type Request } from "bots";

const loading = load();
onmessage = async ({ data, ports }: MessageEvent<Request>) => ports[0].postMessage((await loading).ask(data));
