import { expect, it } from "vitest"
import { initialised, makeWorkspace, signedUp } from "../support/chaotic.js"
import { button, field, heading, useBrowser } from "../support/web.js"

const { visit, ownersTab } = useBrowser()

const logIn = async (page, email: string, password: string) => {
  await field(page, "E-mail address").fill(email)
  await field(page, "Password").fill(password)
  await page.keyboard.press("Enter")
}

it("opens the current project through chaotic ui's link, which works once", async () => {
  const { json, start } = await initialised()
  await json("project create Second SEC")
  await json("project use SEC")
  const [link] = await start("ui --no-browser").shows("stdout", /http\S+(?=\n)/)
  const page = await visit(link)
  await heading(page, "Second").waitFor()
  expect(page.url()).not.toContain("#")
  await page.reload()
  await heading(page, "Second").waitFor()

  const latecomer = await visit(link)
  expect(await latecomer.getByRole("alert").textContent()).toContain("has been used")
})

it("lands on the pages that issue open and doc open name", async () => {
  const { page, json } = await ownersTab("/")
  await json("issue create Opened")
  await json("doc create Plan")
  for (const [words, title] of [
    ["issue open app-1", "Opened"],
    ["doc open D-1", "Plan"]
  ]) {
    await page.goto((await json(words, { env: { BROWSER: "true" } })).url)
    await heading(page, title).waitFor()
  }
})

it("lets an invited person make an account and join, and shuts them out once removed", async () => {
  const { page } = await ownersTab("/settings/members")
  await button(page, "Invite someone").click()
  await field(page, "E-mail address").fill("bo@example.com")
  await button(page, "Create").click()
  const guest = await visit(await field(page, "The link to send them").inputValue())
  await button(page, "Done").click()

  await field(guest, "Name").fill("Bo")
  await logIn(guest, "bo@example.com", "long-enough")
  await button(guest, "Accept the invitation").click()
  await heading(guest, "Waiting on you").waitFor()

  await button(page, "Remove Bo").click()
  await button(page, "Remove").click()
  await heading(guest, "Create your first team").waitFor()
})

it("takes the first person of an empty server from sign-up to a project", async () => {
  const page = await visit((await makeWorkspace().serve()).url)
  await button(page, "Create an account").click()
  await field(page, "Name").fill("Ada")
  await logIn(page, "ada@example.com", "long-enough")
  for (const [kind, name, key] of [
    ["team", "Eng", "eng"],
    ["project", "Shop", "shop"]
  ]) {
    await heading(page, `Create your first ${kind}`).waitFor()
    await field(page, "Name").fill(name)
    await field(page, "Key").fill(key)
    await page.keyboard.press("Enter")
  }
  await heading(page, "Shop").waitFor()
})

it("logs chaotic init --url in by password", async () => {
  const { url } = await makeWorkspace().serve()
  await signedUp(url)
  const laptop = makeWorkspace({ BROWSER: "true" })
  const init = laptop.start(`init --url ${url}`)
  const [link] = await init.shows("stderr", /http\S+cli-auth\S+(?=\n)/)

  const page = await visit(link)
  await logIn(page, "ada-app@example.com", "not-the-password")
  expect(await page.getByRole("alert").textContent()).toContain("Incorrect")
  await logIn(page, "ada-app@example.com", "long-enough")
  await button(page, "Connect").click()
  expect((await init.done).code).toBe(0)
  expect((await laptop.json("issue create Connected")).identifier).toBe("APP-1")
})
