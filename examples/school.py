"""Each class has a league, and all try the day's board at once, as at the start of a school day.

tilerace load URL --script examples/school.py --racers 2000 --room-size 30 --size 3x3 --ramp 20
"""

import asyncio
from contextlib import AsyncExitStack


async def scenario(test):
    async with test.create("Teacher", {"countdown_s": 0}) as teacher, AsyncExitStack() as seats:
        await teacher.settings(league={"size": teacher.room.settings.size})
        joining = [test.join(teacher.invitation, f"Pupil {n}") for n in range(test.room_size)]
        pupils = await asyncio.gather(*map(seats.enter_async_context, joining))
        day = (await teacher.league()).days[-1].day

        async def have_a_try(pupil):
            async with test.try_day(pupil.invitation, pupil.token, day) as own:
                await test.race(own)
                await own.until(lambda room: room.phase == "finished")
                return pupil.seat, own.me.time_ms, own.me.steps

        tries = await asyncio.gather(*map(have_a_try, pupils))
        with test.timer("table"):
            (today,) = (each for each in (await teacher.league(day)).days if each.day == day)
        table = [(result.seat, result.time_ms, result.steps) for result in today.results]
        for each in tries:
            test.check("try_is_in_its_table", table.count(each) == 1)
