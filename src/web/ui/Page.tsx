import type { ComponentChildren } from "preact"
import { useEffect, useId } from "preact/hooks"

interface Titled {
  readonly title: string
  readonly actions?: ComponentChildren
  readonly children?: ComponentChildren
}

export const useTitle = (title: string) =>
  useEffect(() => {
    document.title = `${title} · chaotic`
  }, [title])

export const Page = ({ title, above, actions, children }: Titled & { readonly above?: ComponentChildren }) => {
  useTitle(title)
  return (
    <>
      <header class="page-head">
        <div>
          {above && <p class="quiet">{above}</p>}
          <h1>{title}</h1>
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </>
  )
}

export const Panel = ({ title, count, actions, children }: Titled & { readonly count?: number }) => {
  const id = useId()
  return (
    <section class="panel" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {count ? <span class="count">{count}</span> : null}
        {actions && <div class="row end">{actions}</div>}
      </header>
      {children}
    </section>
  )
}
