import { Component, type ReactNode } from "react";
import { t } from "../lib/i18n";
import { Fault } from "../ui/states";

/** Catches a page that cannot be shown, as when a new release has replaced its script. */
export class Boundary extends Component<{ children: ReactNode }> {
  state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });

  render() {
    if (!this.state.failed) return this.props.children;
    return <Fault message={t("页面无法显示。", "This page could not be shown.")} retry={() => location.reload()} />;
  }
}
