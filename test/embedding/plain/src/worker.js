import { compute } from './compute.js';

compute().then(postMessage, (error) => postMessage(String(error)));
