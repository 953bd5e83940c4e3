import type { Browser, BrowserContextOptions } from "playwright-core"
import { afterAll, beforeAll, expect, onTestFinished } from "vitest"
import { initialised } from "./chaotic.js"
import { launchChromium } from "./chromium.mjs"

/** One Chromium for the file's tests. */
export const useBrowser = () => {
  let browser: Browser
  beforeAll(async () => {
    browser = await launchChromium()
  })
  afterAll(() => browser.close())

  /** A tab of a new visitor. The test fails if its script throws, breaks the security policy, or leaves loopback. */
  const visit = async (url: string, options?: BrowserContextOptions) => {
    const page = await browser.newPage(options)
    page.setDefaultTimeout(20_000)
    const faults: Array<string> = []
    page.on("pageerror", ({ message }) => faults.push(message))
    page.on("console", (entry) => /Security Policy|Trusted/.test(entry.text()) && faults.push(entry.text()))
    page.on("request", (request) => !/^http:..(127.0.0.1|localhost):/.test(request.url()) && faults.push(request.url()))
    onTestFinished(async () => {
      await page.close()
      expect(faults).toEqual([])
    })
    await page.goto(url)
    return page
  }

  /** A local tracker behind the built server, and its owner's tab on one of its pages. */
  const ownersTab = async (
    path: string,
    prepare?: (workspace) => Promise<unknown>,
    options?: BrowserContextOptions
  ) => {
    const workspace = await initialised()
    await prepare?.(workspace)
    const server = await workspace.serve()
    const [, fragment] = await server.shows("stdout", /"login_url":"[^#]+(#[^"]+)"/)
    const page = await visit(server.url + path + fragment, options)
    await page.getByText("Live", { exact: true }).waitFor({ state: "attached" })
    return { ...workspace, server, page }
  }

  return { visit, ownersTab }
}

export const button = (page, name: string | RegExp) => page.getByRole("button", { name, exact: true })
export const heading = (page, name: string) => page.getByRole("heading", { name, exact: true })
export const region = (page, name: string) => page.getByRole("region", { name, exact: true })
export const field = (page, name: string) => page.getByLabel(name, { exact: true })
