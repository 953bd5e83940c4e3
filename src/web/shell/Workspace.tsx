import { Compass, WifiOff } from "lucide-preact"
import { useEffect, useMemo, useRef, useState } from "preact/hooks"
import { Link, Route, Switch, useLocation, useSearchParams } from "wouter-preact"
import { pagePatterns } from "../../schemas/chaotic/pages.js"
import type { Project } from "../../schemas/chaotic/projects.js"
import { DocumentList } from "../documents/DocumentList.js"
import { DocumentPage } from "../documents/DocumentPage.js"
import { Home } from "../home/Home.js"
import { Board } from "../issues/Board.js"
import { IssueList } from "../issues/IssueList.js"
import { IssuePage } from "../issues/IssuePage.js"
import { Settings } from "../settings/Settings.js"
import { useLive } from "../tracker/live.js"
import { PlaceContext, type Reach } from "../tracker/place.js"
import { WhereContext } from "../tracker/queries.js"
import { Page } from "../ui/Page.js"
import { Empty, Loading } from "../ui/states.js"
import { Sidebar } from "./Sidebar.js"

const lastProjectKey = "chaotic.project"

/** The project that the address names, else the one last chosen. */
const useProject = ({ projects }: Reach, fallback: Project) => {
  const named = useSearchParams()[0].get("project")
  const [chosen, choose] = useState(() => localStorage.getItem(lastProjectKey))
  const project = projects.find(({ id }) => id === named) ?? projects.find(({ id }) => id === chosen) ?? fallback
  useEffect(() => {
    choose(project.id)
    localStorage.setItem(lastProjectKey, project.id)
  }, [project.id])
  return { project, choose }
}

const Pages = () => (
  <Switch>
    <Route path={pagePatterns.home} component={Home} />
    <Route path={pagePatterns.board} component={Board} />
    <Route path={pagePatterns.issues} component={IssueList} />
    <Route path={pagePatterns.issue}>
      {({ identifier }) => <IssuePage key={identifier} identifier={identifier} />}
    </Route>
    <Route path={pagePatterns.documents} component={DocumentList} />
    <Route path={pagePatterns.document}>{({ id }) => <DocumentPage key={id} id={id} />}</Route>
    <Route path={pagePatterns.settings}>{({ section }) => <Settings section={section} />}</Route>
    <Route>
      <Page title="Not found">
        <Empty icon={Compass} title="There is no page at this address">
          <Link href={pagePatterns.home}>Go to the first screen</Link>
        </Empty>
      </Page>
    </Route>
  </Switch>
)

export const Workspace = ({ reach, fallback }: { readonly reach: Reach; readonly fallback: Project }) => {
  const { project, choose } = useProject(reach, fallback)
  const where = useMemo(() => ({ team: project.team_id, project: project.id }), [project.id])
  const connection = useLive(project.team_id)

  // As after a real page load, a new page starts at its top, for the eye and for the keyboard.
  const main = useRef<HTMLElement>(null)
  const [path] = useLocation()
  const shownPath = useRef(path)
  useEffect(() => {
    if (shownPath.current === path) return
    shownPath.current = path
    scrollTo(0, 0)
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true })
  }, [path])

  return (
    <PlaceContext.Provider value={{ ...reach, project, choose }}>
      <WhereContext.Provider value={where}>
        <div class="workspace">
          <Sidebar connection={connection} />
          <main id="main" ref={main} tabIndex={-1}>
            {connection === "lost" && (
              <p class="banner" role="status">
                <WifiOff size={16} /> The connection is lost. This page will catch up when it is back.
              </p>
            )}
            {connection === "connecting" ? <Loading /> : <Pages key={project.id} />}
          </main>
        </div>
      </WhereContext.Provider>
    </PlaceContext.Provider>
  )
}
