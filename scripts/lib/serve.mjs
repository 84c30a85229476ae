import { once } from 'node:events';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { text } from 'node:stream/consumers';

const CONTENT_TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.map': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.wasm': 'application/wasm',
};

/** These make a page cross-origin isolated, which gives it shared memory, and so threads, and a finer clock. */
export const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/**
 * Serves `files`, a map from a path such as '/index.html' to its contents, on loopback unless `host` says
 * otherwise. Nothing else can be reached through it. A `port` that is taken gives way to a free one. `onPost` gets the
 * text of each POST request.
 */
export async function serve(files, { host = '127.0.0.1', port = 0, headers = {}, onPost } = {}) {
  const server = createServer(async (request, response) => {
    if (onPost && request.method === 'POST') {
      // A browser that is closed in the middle of a request has nothing more to say.
      await text(request).then(onPost, () => {});
      return response.writeHead(204).end();
    }
    const path = request.url.split('?')[0].replace(/\/$/, '/index.html');
    const body = files.get(path);
    // Browsers ask for an icon unbidden, and log an error for a 404.
    if (body === undefined) return response.writeHead(path === '/favicon.ico' ? 204 : 404).end();
    const type = CONTENT_TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(200, { 'Content-Type': type, 'Cache-Control': 'no-store', ...headers }).end(body);
  });
  const listen = (onPort) => once(server.listen(onPort, host), 'listening');
  await listen(port).catch((error) => (error.code === 'EADDRINUSE' ? listen(0) : Promise.reject(error)));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
