#pragma once

#include <QCoreApplication>

namespace tightrope::ui {

/// All the window's text goes through Tr::tr(), so that it shares one context, free functions too.
/// A plural is written "%Ln variable(s)", with the count as the last argument.
struct Tr {
    Q_DECLARE_TR_FUNCTIONS(Tightrope)
};

/// Gives plurals and numbers their English forms. Another language would install its own
/// translator.
void installEnglish();

} // namespace tightrope::ui
