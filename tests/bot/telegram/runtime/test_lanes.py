import asyncio

from askonce_bot.telegram.runtime.lanes import Lanes


async def test_a_lane_goes_on_beside_a_job_that_is_stuck_and_leaves_nothing_behind():
    lanes, second_ran, order = Lanes(patience=0.01), asyncio.Event(), []

    async def stuck():
        await second_ran.wait()
        order.append("first")

    async def second():
        order.append("second")
        second_ran.set()

    lanes.submit(1, stuck)
    lanes.submit(1, second)
    await asyncio.wait_for(lanes.finish(), 60)
    assert order == ["second", "first"]
    assert not any(held for name, held in vars(lanes).items() if name != "_patience")
