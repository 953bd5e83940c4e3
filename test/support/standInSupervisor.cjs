// Stands in for systemctl, journalctl or launchctl, whichever it is named as. It reads the real unit or property list,
// and really starts and stops what that describes.
const { spawn } = require("node:child_process")
const fs = require("node:fs")
const { join } = require("node:path")

const [name, ...args] = process.argv.slice(2)
const inHome = (path) => join(process.env.HOME, path)
const read = (path) => (fs.existsSync(path) ? fs.readFileSync(path, "utf8") : "")
const pid = Number(read(inHome("service.pid")))
const isAlive = () => pid > 0 && /^\d+ \(.*\) [^Z]/.test(read(`/proc/${pid}/stat`))

const start = ([command, ...rest], logPath) => {
  const log = fs.openSync(logPath, "a")
  const child = spawn(command, rest, { detached: true, stdio: ["ignore", log, log], env: { HOME: process.env.HOME } })
  fs.writeFileSync(inHome("service.pid"), String(child.pid))
  child.unref()
}

const stop = () => {
  if (!isAlive()) return
  process.kill(pid, "SIGTERM")
  const timer = setInterval(() => isAlive() || clearInterval(timer), 10)
}

const startUnit = () => {
  const words = read(inHome(".config/systemd/user/chaotic.service")).match(/^ExecStart=(.*)/m)[1]
  const argv = words.match(/"(\\.|[^"])*"/g).map((word) => JSON.parse(word).replace(/([%$])\1/g, "$1"))
  start(argv, inHome("journal"))
}

const startAgent = () => {
  const after = (key) =>
    [
      ...read(args[2])
        .match(new RegExp(`${key}</key>.*`))[0]
        .matchAll(/<string>(.*?)<\/string>/g)
    ].map(([, text]) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)))
  start(after("ProgramArguments"), after("StandardErrorPath")[0])
}

const actions = {
  "systemctl start": startUnit,
  "systemctl stop": stop,
  "systemctl is-active": () => process.exit(isAlive() ? 0 : 3),
  "journalctl -u": () => process.stdout.write(read(inHome("journal"))),
  "launchctl bootstrap": startAgent,
  "launchctl bootout": stop,
  "launchctl print": () => (isAlive() ? console.log(`\tstate = running\n\tpid = ${pid}`) : process.exit(113))
}

fs.appendFileSync(inHome("calls"), `${name} ${args.join(" ")}\n`)
actions[`${name} ${args.find((word) => word !== "--user")}`]?.()
