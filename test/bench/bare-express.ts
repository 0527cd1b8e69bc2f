// A program of its own: answers every message with the result that it was started with, and prints its port.
import express from 'express';
import type { AddressInfo } from 'node:net';

const result = JSON.parse(process.argv[2]!);
const server = express()
  .disable('etag')
  .post('/', express.json(), (request, response) => void response.json({ jsonrpc: '2.0', id: request.body.id, result }))
  .listen(0, '127.0.0.1', () => console.log((server.address() as AddressInfo).port));
