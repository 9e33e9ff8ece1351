"""Stands in for kube-proxy: a loopback port that leads each new connection to one of a Service's ready pods."""

import asyncio
import random
from contextlib import closing, contextmanager, suppress
from threading import Thread

from tests.system.failover.relay import pump


@contextmanager
def service_port(cluster, namespace, service, port_name):
    def endpoints():
        query = f"endpointslices?labelSelector=kubernetes.io/service-name={service}"
        return [
            (endpoint["addresses"][0], port["port"])
            for each in cluster.all(query, namespace).values()
            for port in each["ports"] or ()
            for endpoint in each["endpoints"] or ()
            if port["name"] == port_name and endpoint["conditions"]["ready"]
        ]

    async def join(near_reader, near_writer):
        with closing(near_writer), suppress(OSError, IndexError):
            far_reader, far_writer = await asyncio.open_connection(*random.choice(known))
            await asyncio.gather(pump(near_reader, far_writer), pump(far_reader, near_writer))

    async def serve():
        while not is_done:
            known[:] = await asyncio.to_thread(endpoints)
            await asyncio.sleep(0.5)
        server.close()

    known, is_done = endpoints(), False
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        server = runner.get_loop().run_until_complete(asyncio.start_server(join, "127.0.0.1", 0))
        thread = Thread(target=runner.get_loop().run_until_complete, args=[serve()])
        thread.start()
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            is_done = True
            thread.join()
