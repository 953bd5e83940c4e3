import { useEffect, useState } from "preact/hooks"

/** The time, for something that should be drawn again as it passes. */
export const useNow = () => {
  const [, tick] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 15_000)
    return () => clearInterval(timer)
  }, [])
  return Date.now()
}

/** Such as "2h 5m". */
export const span = (millis: number) => {
  const minutes = Math.floor(millis / 60_000)
  if (minutes < 1) return "under a minute"
  if (minutes < 60) return `${minutes}m`
  const hours = Math.floor(minutes / 60)
  return hours < 48 ? `${hours}h${minutes % 60 ? ` ${minutes % 60}m` : ""}` : `${Math.floor(hours / 24)}d`
}

export const day = (time: string | number) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" })

export const Ago = ({ time }: { readonly time: string }) => {
  const age = useNow() - Date.parse(time)
  return (
    <time class="quiet" dateTime={time} title={new Date(time).toLocaleString()}>
      {age < 60_000 ? "just now" : age < 14 * 86_400_000 ? `${span(age).split(" ")[0]} ago` : day(time)}
    </time>
  )
}
