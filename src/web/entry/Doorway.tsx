import type { ComponentChildren } from "preact"
import { useTitle } from "../ui/Page.js"

export const Brand = () => (
  <span class="brand">
    <span class="logo" />
    chaotic
  </span>
)

/** The frame of the pages that come before any project. */
export const Doorway = ({ title, children }: { readonly title: string; readonly children: ComponentChildren }) => {
  useTitle(title)
  return (
    <main class="doorway">
      <Brand />
      <div class="panel padded form">
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  )
}
