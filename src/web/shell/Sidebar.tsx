import { Columns3, FileText, House, List, LogOut, Plus, Settings } from "lucide-preact"
import { useState } from "preact/hooks"
import { Link, useLocation } from "wouter-preact"
import { pagePatterns } from "../../schemas/chaotic/pages.js"
import { Brand } from "../entry/Doorway.js"
import { NewIssue } from "../issues/NewIssue.js"
import type { Connection } from "../tracker/live.js"
import { usePlace } from "../tracker/place.js"
import { saveToken } from "../tracker/token.js"
import { Select } from "../ui/fields.js"
import { Who } from "../ui/Who.js"
import { label } from "../ui/words.js"
import { useShortcut } from "./useShortcut.js"

const sections = [
  { name: "Home", href: pagePatterns.home, icon: House, holds: /^\/$/ },
  { name: "Board", href: pagePatterns.board, icon: Columns3, holds: /^\/board/ },
  { name: "Issues", href: pagePatterns.issues, icon: List, holds: /^\/issue/ },
  { name: "Documents", href: pagePatterns.documents, icon: FileText, holds: /^\/document/ },
  { name: "Settings", href: "/settings", icon: Settings, holds: /^\/settings/ }
]

export const Sidebar = ({ connection }: { readonly connection: Connection }) => {
  const { me, teams, projects, project } = usePlace()
  const [path, navigate] = useLocation()
  const [isCreating, setCreating] = useState(false)
  const current = sections.find(({ holds }) => holds.test(path))

  useShortcut("c", () => setCreating(true))
  useShortcut("/", () => {
    const search = document.querySelector<HTMLElement>("input[type=search]")
    if (search) search.focus()
    else navigate(pagePatterns.issues, { state: "search" })
  })

  const options = projects.map(({ id, name, team_id }) => ({
    id,
    name: teams.length > 1 ? `${teams.find((team) => team.id === team_id)?.name} / ${name}` : name
  }))
  return (
    <header class="sidebar">
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <Brand />
      <Select
        label="Project"
        isBare
        options={options}
        value={project.id}
        choose={(id) => navigate(`${current?.href ?? "/"}?project=${id}`)}
      />
      <button type="button" class="primary" aria-keyshortcuts="c" onClick={() => setCreating(true)}>
        <Plus size={16} /> New issue
      </button>
      {isCreating && <NewIssue close={() => setCreating(false)} />}
      <nav aria-label="Sections">
        {sections.map((section) => (
          <Link key={section.name} href={section.href} aria-current={section === current ? "page" : undefined}>
            <section.icon size={18} />
            {section.name}
          </Link>
        ))}
      </nav>
      <div class="account">
        <span class={`connection ${connection}`}>{connection === "lost" ? "Reconnecting" : label(connection)}</span>
        <Who name={me.name} />
        <button type="button" class="plain" aria-label="Log out" title="Log out" onClick={() => saveToken(null)}>
          <LogOut size={16} />
        </button>
      </div>
    </header>
  )
}
