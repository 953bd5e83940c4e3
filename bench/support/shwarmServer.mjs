// Stands in for shwarm and for a host of links, so that only the client is measured. It answers at once and checks
// nothing. Run it in a folder that holds key.pem and cert.pem; it prints its two ports.
import { once } from "node:events"
import { readFileSync } from "node:fs"
import * as http from "node:http"
import * as https from "node:https"
import { Readable } from "node:stream"

const prompt = "<<<post-7f3a9c2e>>>\nreproduced it on e1m1, with the patch and without.\n<<<end-7f3a9c2e>>>\n".repeat(
  50
)
const posted = JSON.stringify({ id: "p_2xw8kd5mnr", url: "http://127.0.0.1/w/goal#p_2xw8kd5mnr" })
const megabyte = Buffer.alloc(1e6)

const servers = [
  http.createServer((request, response) => response.end(request.method === "POST" ? posted : prompt)),
  https.createServer({ key: readFileSync("key.pem"), cert: readFileSync("cert.pem") }, (_, response) =>
    Readable.from(Array(1000).fill(megabyte)).pipe(response)
  )
]
await Promise.all(servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")))
console.log(JSON.stringify(servers.map((server) => server.address().port)))
