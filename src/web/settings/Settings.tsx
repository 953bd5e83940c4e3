import { Link } from "wouter-preact"
import { Page } from "../ui/Page.js"
import { label } from "../ui/words.js"
import { Agents } from "./Agents.js"
import { Budget } from "./Budget.js"
import { Keys } from "./Keys.js"
import { Members } from "./Members.js"
import { Rituals } from "./Rituals.js"

const sections = new Map([
  ["budget", Budget],
  ["rituals", Rituals],
  ["members", Members],
  ["agents", Agents],
  ["keys", Keys]
])

export const Settings = ({ section = "" }: { readonly section?: string }) => {
  const Section = sections.get(section) ?? Budget
  return (
    <Page title="Settings">
      <nav class="tabs" aria-label="Settings">
        {[...sections].map(([name, component]) => (
          <Link key={name} href={`/settings/${name}`} aria-current={component === Section ? "page" : undefined}>
            {label(name)}
          </Link>
        ))}
      </nav>
      <div class="stack narrow">
        <Section />
      </div>
    </Page>
  )
}
