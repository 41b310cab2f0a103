"""The yardstick: the least that an asyncio server can do with a line."""

import asyncio

BUFFER = memoryview(bytearray(4096))


class Echo(asyncio.BufferedProtocol):
    rest = b""

    def connection_made(self, transport):
        self.transport = transport

    def get_buffer(self, sizehint):
        return BUFFER

    def buffer_updated(self, nbytes):
        lines, end, self.rest = (self.rest + BUFFER[:nbytes]).rpartition(b"\n")
        self.transport.write(lines + end)


async def main():
    server = await asyncio.get_running_loop().create_server(Echo, "127.0.0.1", 0)
    print(f"Listening on 127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
