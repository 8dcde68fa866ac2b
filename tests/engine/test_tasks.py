"""Coroutines that take turns."""

from marks import check


def test_other_tasks_run_while_one_waits():
    check("""
        import asyncio
        waiting = []
        async def submit(x): waiting.append(x)
        class Batcher:
            def __init__(self): self.queue, self.width = [], 3
            async def submit(self, x): self.queue.append(x)
            async def serve(self):
                await asyncio.sleep(1)
                torch.stack(self.queue), torch.stack(waiting)
                reveal_type(torch.ones(self.width))  # R: Tensor[float32, 3]
        asyncio.ensure_future(Batcher().serve())
    """)
