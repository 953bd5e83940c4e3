import { lookup } from "node:dns"
import { BlockList, isIP, type LookupFunction } from "node:net"

/** The special-purpose ranges that are not reachable across the internet, and those that can wrap one of them. */
const ranges = [
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24",
  "192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3",
  "::/96 64:ff9b::/96 64:ff9b:1::/48 100::/64 2001::/32 2001:db8::/32 2002::/16 fc00::/7 fe80::/9 ff00::/8"
].flatMap((line) => line.split(" "))

const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4")

const blocked = new BlockList()
for (const [network = "", prefix] of ranges.map((range) => range.split("/"))) {
  blocked.addSubnet(network, Number(prefix), familyOf(network))
}

/** False for a host name, which only a lookup can tell about. */
export const isPrivateAddress = (address: string) => isIP(address) !== 0 && blocked.check(address, familyOf(address))

export class PrivateAddress extends Error {}

/** Checks the very addresses that the socket will use, so that a name cannot change its answer in between. */
export const publicLookup: LookupFunction = (hostname, options, done) =>
  lookup(hostname, options, (error, found, family) => {
    const addresses = error ? [] : typeof found === "string" ? [found] : found.map(({ address }) => address)
    done(addresses.some(isPrivateAddress) ? new PrivateAddress() : error, found, family)
  })
