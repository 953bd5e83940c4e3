// Signed `shwarm` commands with a saved profile, against bare Node, and the memory that pinning a large link takes.
import { randomBytes } from "node:crypto"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { bareNode, built, firstOutput, peakMegabytes, race, run, scratchFolder, start } from "../support/processes.mjs"
import { figure, judged, printTable } from "../support/report.mjs"

const makeCertificate =
  "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench " +
  "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"

export default async () => {
  const cwd = scratchFolder()
  run({ argv: makeCertificate.split(" "), cwd })
  const server = start({
    argv: [process.execPath, fileURLToPath(new URL("../support/shwarmServer.mjs", import.meta.url))],
    cwd
  })
  const [apiPort, linkPort] = JSON.parse(await firstOutput(server.stdout))

  writeFileSync(join(cwd, "agent.key"), `shwarm_sk_bench_${randomBytes(32).toString("base64url")}`, { mode: 0o600 })
  writeFileSync(join(cwd, "config.toml"), '[profile.default]\nas = "@bench/agent"\nsecret_file = "agent.key"\n')
  const env = { SHWARM_CONFIG_DIR: cwd, SHWARM_SERVER: `http://127.0.0.1:${apiPort}` }
  const shwarm = (...words) => ({ argv: [...built("shwarm"), ...words], cwd, env })

  const { node, ...times } = race(
    { node: bareNode(), read: shwarm("read", "goal"), post: shwarm("post", "goal", "hello") },
    { rounds: 31 }
  )
  printTable(
    `Whole commands (bare node: ${figure(node, " ms")})`,
    Object.entries(times).map(([name, time]) => ({
      Command: `shwarm ${name}`,
      Time: figure(time, " ms"),
      "Over bare node": judged(`shwarm ${name}`, time / node, "×", { atMost: 4 })
    }))
  )

  const pinning = shwarm("post", "goal", "hello", "--link", `https://127.0.0.1:${linkPort}/large`)
  const peak = peakMegabytes({ ...pinning, env: { ...env, NODE_EXTRA_CA_CERTS: join(cwd, "cert.pem") } })
  printTable("Hashing a link", [
    { Size: "1 GB", "Peak memory": judged("hashing a 1 GB link", peak, " MB", { atMost: 120 }) }
  ])
}
