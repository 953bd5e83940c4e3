// What a browser fetches on its first visit, and how long the board takes to open at 100 and at 100,000 issues.
import { chromiumPath, launchChromium } from "../../test/support/chromium.mjs"
import { firstOutput, start } from "../support/processes.mjs"
import { figure, judged, median, printTable, skipped } from "../support/report.mjs"
import { localTracker } from "../support/tracker.mjs"

const rounds = 11
const warmUps = 2

/** A logged-in tab on a tracker with this many issues. */
const visit = async (browser, count) => {
  const server = start(localTracker(count).chaotic("serve", "--port", "0", "--json"))
  server.stderr.resume()
  const { url, login_url } = JSON.parse(await firstOutput(server.stdout))
  const page = await browser.newPage()
  await page.goto(login_url)
  await page.getByRole("heading", { name: "Waiting on you" }).waitFor()
  await page.waitForFunction(() => !document.querySelector(".loading"))
  const bytes = await page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)
  )
  await page.goto("about:blank")
  return { page, url, bytes, times: [] }
}

/** From the start of navigation to the first frame in which every column has loaded. */
const openBoard = async ({ page, url }) => {
  await page.goto(`${url}/board`, { waitUntil: "commit" })
  const loaded = await page.waitForFunction(
    () => document.querySelector(".card") && !document.querySelector(".loading") && performance.now()
  )
  const millis = await loaded.jsonValue()
  await page.goto("about:blank")
  return millis
}

export default async () => {
  if (!chromiumPath) return skipped("the web app", "there is no Chromium on PATH or in WORKGATE_TEST_CHROMIUM")
  const browser = await launchChromium()
  try {
    const [small, large] = [await visit(browser, 100), await visit(browser, 100_000)]
    for (let round = -warmUps; round < rounds; round++) {
      for (const tracker of [small, large]) {
        const millis = await openBoard(tracker)
        if (round >= 0) tracker.times.push(millis)
      }
    }
    printTable("The web app", [
      {
        "First load, with its data": judged("first load", large.bytes / 1000, " KB", { atMost: 200 }),
        "Board, 100 issues": figure(median(small.times), " ms"),
        "Board, 100,000 issues": figure(median(large.times), " ms"),
        Ratio: judged("board at 100,000 issues", median(large.times) / median(small.times), "×", { atMost: 2 })
      }
    ])
  } finally {
    await browser.close()
  }
}
