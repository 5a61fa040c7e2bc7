import { Button, Indicator, Text } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import { Suspense, useEffect, type ReactNode } from "react";
import { Link, NavLink, Outlet, useLocation, useNavigationType } from "react-router";
import { switchLanguage, t } from "../lib/i18n";
import logo from "../logo.svg";
import { Loading } from "../ui/states";
import { Boundary } from "./Boundary";

type Tab = { to: string; label: string; icon: LucideIcon; count?: number };
type Props = { name: string; tabs: [home: Tab, ...others: Tab[]]; tools: ReactNode; context?: unknown };

/** The header and navigation around each area's pages. */
export function Frame({ name, tabs, tools, context }: Props) {
  const { pathname } = useLocation();
  const pushed = useNavigationType() === "PUSH";
  useEffect(() => {
    if (!pushed) return;
    scrollTo(0, 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  }, [pathname, pushed]);

  return (
    <>
      <a className="skip" href="#main">
        {t("跳到正文", "Skip to content")}
      </a>
      <header className="header">
        <div>
          <Link className="brand" to={tabs[0].to}>
            <img src={logo} alt="" width={30} height={30} />
            <Text span inherit truncate>
              {name}
            </Text>
          </Link>
          <nav className="tabs">
            {tabs.map(({ to, label, icon: Icon, count }, i) => (
              <NavLink key={to} to={to} end={i === 0}>
                <Counted count={count}>
                  <Icon />
                </Counted>
                {label}
              </NavLink>
            ))}
          </nav>
          {tools}
          <Button
            variant="subtle"
            color="gray"
            size="compact-sm"
            flex="none"
            lang={t("en", "zh")}
            onClick={switchLanguage}
          >
            {t("EN", "中文")}
          </Button>
        </div>
      </header>
      <main id="main" tabIndex={-1}>
        <Boundary key={pathname}>
          <Suspense fallback={<Loading />}>
            <Outlet context={context} />
          </Suspense>
        </Boundary>
      </main>
    </>
  );
}

export const Counted = ({ count, offset, children }: { count?: number; offset?: number; children: ReactNode }) => (
  <Indicator label={count} disabled={!count} size={16} offset={offset} display="flex">
    {children}
  </Indicator>
);

export const BackToShop = () => (
  <Button component={Link} to="/me" variant="light" size="compact-sm" flex="none">
    {t("回商城", "Shop")}
  </Button>
);
