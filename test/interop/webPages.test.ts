// Every page, wide and narrow, light and dark. Set WORKGATE_SCREENSHOTS to a folder to keep a picture of each.
import { join } from "node:path"
import axe from "axe-core"
import { expect, it } from "vitest"
import { fillBusyProject } from "../support/busyProject.js"
import { button, heading, useBrowser } from "../support/web.js"

const { ownersTab } = useBrowser()

const views = [
  { name: "wide", viewport: { width: 1360, height: 860 }, hasTouch: false },
  { name: "narrow", viewport: { width: 375, height: 740 }, hasTouch: true }
]

const inspect = async (page, name: string) => {
  await page.waitForFunction(() => document.querySelector("main") && !document.querySelector(".loading"))
  await page.evaluate(axe.source)
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme })
    const folder = process.env.WORKGATE_SCREENSHOTS
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage: true })
    const { violations } = await page.evaluate("axe.run()")
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical")
    expect
      .soft(
        serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        `${name}, ${colorScheme}`
      )
      .toEqual([])
  }
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)
  expect.soft(overflow, `${name} scrolls sideways`).toBeLessThanOrEqual(0)
}

const busyPages = {
  home: "/",
  board: "/board",
  list: "/issues",
  issue: "/issue/APP-6",
  blocked: "/issue/APP-10",
  documents: "/documents",
  document: "/document/D-1",
  revision: "/document/D-1?version=1",
  ...Object.fromEntries(["budget", "rituals", "members", "agents", "keys"].map((name) => [name, `/settings/${name}`])),
  missing: "/issue/APP-404",
  unknown: "/nowhere",
  invitation: "/invite/token",
  cli: "/cli-auth?callback=http://localhost:1/callback&state=s"
}

it.each(views)(
  "a busy project has no serious fault of accessibility ($name)",
  async ({ name: view, ...options }) => {
    const { page, server } = await ownersTab("/", ({ store }) => fillBusyProject(store), options)
    for (const [name, path] of Object.entries(busyPages)) {
      await page.goto(server.url + path)
      await inspect(page, `${view}-${name}`)
    }
  },
  300_000
)

it.each(views)(
  "nor have empty pages, dialogs and the login ($name)",
  async ({ name: view, ...options }) => {
    const { page, server } = await ownersTab("/", undefined, options)
    for (const name of ["home", "board", "list", "documents", "budget", "rituals"]) {
      await page.goto(server.url + busyPages[name])
      await inspect(page, `${view}-empty-${name}`)
    }
    await button(page, "New issue").click()
    await inspect(page, `${view}-new-issue`)
    await button(page, "Cancel").click()
    await button(page, "Log out").click()
    await heading(page, "Log in").waitFor()
    await inspect(page, `${view}-login`)
  },
  300_000
)
